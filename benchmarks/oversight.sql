-- Generated rows for timing: {posts} scored posts over the last 360 days, all in the first forum.
-- One in five opens a case, which is read and decided, and one case in ten is escalated.
SELECT setseed(0.5);
INSERT INTO triage_member (id, forum_id, external_id, name, key, policy_version, consent_at)
SELECT n, 1, n, '', n, '1', now() FROM generate_series(1, {posts} / 20) n;

INSERT INTO triage_post (id, forum_id, member_id, external_id, thread, reply_to, url, created_at)
SELECT n, 1, 1 + n / 5 % ({posts} / 20), n, '', '', '', now() - interval '360 days' * (1 - n::float / {posts})
FROM generate_series(1, {posts}) n;

INSERT INTO triage_revision (id, post_id, number, title, text, digest, received_at, live, reading, attempts, surfaced)
SELECT id, id, 1, '', repeat('Some words. ', 40), '', created_at, true, 'scored', 1, false FROM triage_post;

INSERT INTO triage_score (id, revision_id, member_id, model, language, level, probabilities, relevance, about,
    other_at_risk, distress, evidence, stressors, topics, created_at)
SELECT id, id, member_id, 'generated', 'en',
    CASE WHEN id % 5 > 0 THEN 'none' ELSE (ARRAY['low', 'moderate', 'severe'])[1 + (2 * random() ^ 3)::int] END,
    '{{}}', 0, 'self', 0, 0, '[]',
    CASE WHEN random() < 0.5 THEN '[]' ELSE jsonb_build_array(jsonb_build_object('field', 'text', 'start', 0, 'end', 4,
        'category', (ARRAY['work', 'family', 'partner', 'money', 'health', 'loss'])[1 + (5 * random() ^ 2)::int])) END,
    ARRAY[(ARRAY['depression', 'anxiety', 'ptsd', 'adhd', 'eating', 'ocd'])[1 + (5 * random() ^ 2)::int]], created_at
FROM triage_post;

INSERT INTO triage_case (id, member_id, forum_id, state, version, opened_at, first_read_at, closed_at, band, why, level,
    waiting_since, topics, stressors, passed_by)
SELECT id, member_id, 1, 'closed', 1, created_at, least(now(), created_at + interval '90 min' * random() ^ 4),
    least(now(), created_at + interval '3 hours'), 3, level, level, created_at, '{{}}', '{{}}', '{{}}'
FROM triage_score WHERE level <> 'none';

INSERT INTO triage_decision (id, case_id, by_id, at, outcome, level, corrected_level, note, shown_revisions, shown_scores)
SELECT id, id, 1, closed_at, 'responded', level, CASE WHEN random() < 0.2 THEN 'moderate' ELSE '' END, '',
    ARRAY[id], ARRAY[id] FROM triage_case;

INSERT INTO triage_concern (case_id, revision_id, score_id, why, level, since, deadline, read_at, settled_by_id)
SELECT id, id, id, why, level, opened_at,
    opened_at + interval '1 min' * CASE level WHEN 'severe' THEN 15 WHEN 'moderate' THEN 60 ELSE 1440 END,
    first_read_at, id FROM triage_case;

INSERT INTO triage_escalation (case_id, by_id, reason, level, at, acknowledged_at, ended_at)
SELECT id, 1, '', level, first_read_at, first_read_at + interval '9 min' * random() ^ 3, closed_at
FROM triage_case WHERE id % 50 = 0;
