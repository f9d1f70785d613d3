-- Generated rows for timing: {posts} scored posts over the last 360 days, by {members} members.
-- Of 1,000 members, 900 are in forum 1 and 99 in forum 2. Member 1 wrote one post in {prolific}.
-- One post in five opens a case. The last {open} cases are open and unread. The others were read and
-- decided, and one in ten of those was escalated. There are as many audit rows as posts.
SELECT setseed(0.5);
INSERT INTO triage_member (id, forum_id, external_id, name, key, policy_version, consent_at)
SELECT n, CASE WHEN n % 1000 = 30 THEN 3 WHEN n % 10 = 0 THEN 2 ELSE 1 END, n, 'member' || n, n, '1', now()
FROM generate_series(1, {members}) n;

INSERT INTO triage_post (id, forum_id, member_id, external_id, thread, reply_to, url, created_at)
SELECT n, forum_id, member.id, n, n / 8, CASE WHEN n % 8 > 0 THEN (n / 8 * 8)::text ELSE '' END, '',
    now() - interval '360 days' * (1 - n::float / {posts})
FROM generate_series(1, {posts}) n
JOIN triage_member member ON member.id = CASE WHEN n % {prolific} = 1 THEN 1 ELSE 1 + n / 5 % {members} END
ORDER BY n;

INSERT INTO triage_revision (id, post_id, number, title, text, digest, received_at, live, reading, attempts, surfaced)
SELECT id, id, 1, '', repeat(left(digest, 5) || ' ' || right(digest, 5) || '. ', 40), digest, created_at, true,
    'scored', 1, false
FROM triage_post, md5(id::text) digest;

INSERT INTO triage_score (id, revision_id, member_id, model, language, level, probabilities, relevance, about,
    other_at_risk, distress, evidence, stressors, topics, created_at)
SELECT id, id, member_id, 'generated', CASE WHEN random() < 0.9 THEN 'en' ELSE 'es' END,
    CASE WHEN id % 5 > 0 THEN 'none' ELSE (ARRAY['low', 'moderate', 'severe'])[1 + (2 * random() ^ 3)::int] END,
    '{{"none": 0.7, "low": 0.1, "moderate": 0.1, "severe": 0.1}}', random(), 'self', 0, 0,
    '[{{"field": "text", "start": 120, "end": 143}}]',
    CASE WHEN random() < 0.5 THEN '[]' ELSE jsonb_build_array(jsonb_build_object('field', 'text', 'start', 0, 'end', 4,
        'category', ({stressors})[1 + floor(cardinality({stressors}) * random() ^ 2)::int])) END,
    ARRAY[({topics})[1 + floor(cardinality({topics}) * random() ^ 2)::int]], created_at
FROM triage_post;

INSERT INTO triage_case (id, member_id, forum_id, state, version, opened_at, first_read_at, closed_at, band, why, level,
    lead_id, waiting_since, deadline, topics, stressors, passed_by)
SELECT score.id, member_id, forum_id, CASE WHEN closed THEN 'closed' ELSE 'queued' END, 1, created_at,
    CASE WHEN closed THEN created_at + target * 1.2 * random() ^ 3 END,
    CASE WHEN closed THEN created_at + target * 1.3 END, band, level, level, score.id, created_at, created_at + target,
    topics, ARRAY(SELECT jsonb_array_elements(stressors) ->> 'category'), '{{}}'
FROM triage_score score JOIN triage_member member ON member.id = member_id
JOIN (VALUES ('severe', 1, interval '15 min'), ('moderate', 2, '1 hour'), ('low', 3, '1 day')) bands (level, band, target)
    USING (level),
LATERAL (SELECT score.id <= {posts} - 5 * {open}) state (closed)
ORDER BY score.id;

INSERT INTO triage_decision (id, case_id, by_id, at, outcome, level, corrected_level, note, shown_revisions, shown_scores)
SELECT id, id, 1 + id / 5 % 2, closed_at, CASE WHEN random() < 0.3 THEN 'no_action' ELSE 'responded' END, level,
    CASE WHEN random() < 0.2 THEN 'moderate' ELSE '' END, '', ARRAY[id], ARRAY[id]
FROM triage_case WHERE state = 'closed';

INSERT INTO triage_concern (id, case_id, revision_id, score_id, why, level, since, deadline, read_at, settled_by_id)
SELECT id, id, id, id, why, level, opened_at, deadline, first_read_at, CASE WHEN state = 'closed' THEN id END
FROM triage_case;

INSERT INTO triage_escalation (case_id, by_id, reason, level, at, acknowledged_at, ended_at)
SELECT id, 1, '', level, first_read_at, first_read_at + interval '9 min' * random() ^ 3, closed_at
FROM triage_case WHERE state = 'closed' AND id % 50 = 0;

-- These rows are only shown, so their signatures are stand-ins.
INSERT INTO triage_auditentry (id, at, event, actor_id, actor_role, forum_id, member_id, case_id, details, signature,
    position, seal)
SELECT id, created_at, (ARRAY['excerpt_read', 'case_read', 'case_claimed', 'note_added'])[1 + id % 4], 1 + id / 5 % 2,
    'moderator', forum_id, member_id, id / 5 * 5, jsonb_build_object('revision', id), '', id, ''
FROM triage_post;

SELECT setval(pg_get_serial_sequence('triage_' || name, 'id'), {posts})
FROM unnest(ARRAY['member', 'post', 'revision', 'score', 'case', 'decision', 'concern', 'auditentry']) name;
