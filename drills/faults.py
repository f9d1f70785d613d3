"""The drills. Each causes its fault at the worst moment, and waits for Lantern to get over it."""

import csv
import io
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from celery import Celery
from django.utils import timezone
from kombu.exceptions import OperationalError

from drills import forum
from drills.scene import Scene
from drills.waiting import Failed
from triage import jobs
from triage.actions.imports import BATCH_ROWS
from triage.models import Pulse, Reading
from triage.models.imports import Import, Stage


def kill_web(scene: Scene) -> None:
    """Between the commit of a post and its reply, just after a decision."""
    scene.wait_for("moderators to work", lambda: scene.shift.saved and scene.shift.contested > 2)
    scene.forum.send([scene.forum.write()])
    scene.arm("intake-web")
    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(scene.forum.send, [scene.trap_post("web")])
        scene.caught_in("intake-web")
        scene.kill("web")
        sending.result()


def kill_scoring(scene: Scene) -> None:
    """Both workers at once, each in the middle of a batch."""
    stuck = [scene.stall_a_scorer(trap)[1][0] for trap in ("first", "second")]
    scene.kill("scoring")
    scene.await_reading("the dead workers' posts to be scored", stuck)


def kill_timers(scene: Scene) -> None:
    """While a page is on its way."""
    scene.pager.stalling.set()
    case = scene.make_a_case_overdue()
    scene.wait_for("a page to set out", scene.pager.stalled.is_set)
    scene.kill("timers")
    scene.pager.stalling.clear()
    scene.pager.hang_up.set()
    scene.await_page("the page that was cut off", case)


def kill_chores(scene: Scene) -> None:
    """In the second batch of a file that was uploaded to another machine. Most rows lack consent."""
    importer, stranger = scene.newcomer("importer"), forum.member("stranger")
    posts = [scene.forum.write(by=stranger if row % 100 else importer) for row in range(BATCH_ROWS)]
    posts.append(scene.trap_post("chores", importer))
    table = csv.DictWriter(file := io.StringIO(), list(posts[0]))
    table.writeheader()
    table.writerows(posts)
    scene.arm("intake-chores")
    form, files = {"forum": scene.busy.pk, "run": "import"}, {"file": ("posts.csv", file.getvalue())}
    scene.wait_for("the upload", lambda: scene.admin.post("/admin/imports/", form, files=files).is_redirect)
    scene.caught_in("intake-chores")
    scene.kill("chores")
    done = scene.wait_for("the import to finish", Import.objects.filter(stage=Stage.DONE).first)
    kept = {post["id"]: post for post in posts if post["member"] == importer}
    scene.forum.accepted |= kept
    if done.counts != {"accepted": len(kept), "no_consent": len(posts) - len(kept)}:
        raise Failed(f"The import counted {done.counts}.")


def kill_others(scene: Scene) -> None:
    """Beat, and every worker that has no drill of its own."""
    for role in sorted(set(scene.deployment.roles()) - {"web", "scoring", "timers", "chores"}):
        scene.kill(role)
    _await_wake_ups(scene)


def stop_redis(scene: Scene) -> None:
    scene.deployment.redis.stop()
    case, ids = scene.make_a_case_overdue(), scene.forum.send([scene.forum.write()])
    scene.await_page("a page with Redis down", case)
    scene.await_reading("a score with Redis down", ids)
    scene.deployment.redis.start()
    _await_wake_ups(scene)


def flush_redis(scene: Scene) -> None:
    """With wake-ups in it, which a short freeze of their worker piles up."""
    [timers], client = scene.deployment.processes("timers"), scene.deployment.redis.client
    timers.send(signal.SIGSTOP)
    scene.wait_for("wake-ups to lose", lambda: client.llen("timers") > 1)
    client.flushall()
    timers.send(signal.SIGCONT)
    _await_wake_ups(scene)


def _await_wake_ups(scene: Scene) -> None:
    """Until beat sends each of the timers' frequent jobs a wake-up, and a worker takes it."""
    since, frequent = timezone.now(), [job.name for job in (jobs.DEADLINES, jobs.DELIVER, jobs.SEAL)]
    for name in frequent:
        answered = Pulse.objects.filter(job=name, answered_at__gt=since)
        scene.wait_for("wake-ups to flow again", answered.exists)


def repeat_messages(scene: Scene) -> None:
    """Every wake-up, a request from four senders at once, and the result of a worker that was too slow."""
    slow, ids = scene.stall_a_scorer("slow")
    with jobs.celery_app("drill") as app:
        for job in jobs.JOBS * 10:
            scene.wait_for("Redis", partial(_sent, app, job))
    posts = [scene.forum.write() for _ in range(20)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(scene.forum.send, [posts] * 4))
    scene.await_reading("another worker to take over from a slow one", ids)
    (scene.deployment.traps / f"model-slow.caught.{slow}").unlink()


def _sent(app: Celery, job: jobs.Job) -> bool:
    with suppress(OperationalError):
        return bool(app.send_task(job.name, queue=job.queue))
    return False


def poison_post(scene: Scene) -> None:
    """One post ends the worker with a segmentation fault, and one raises an error that quotes it."""
    _among_others(scene, [], [scene.trap_post(trap, scene.newcomer(trap)) for trap in ("error", "crash")])
    if not (scene.deployment.traps / "crashed").exists():
        raise Failed("No worker crashed.")


def out_of_memory(scene: Scene) -> None:
    """Twelve posts that fit in the worker's memory one at a time, and one that never does."""
    heavy = [scene.trap_post("heavy") for _ in range(12)]
    _among_others(scene, heavy, [scene.trap_post("giant", scene.newcomer("giant"))])
    if not (scene.deployment.traps / "out-of-memory").exists():
        raise Failed("No worker ran out of memory: this system ignores the limit.")


def _among_others(scene: Scene, readable: list[forum.Post], hopeless: list[forum.Post]) -> None:
    scene.unscorable |= {post["id"] for post in hopeless}
    ids = scene.forum.send([scene.forum.write(), *readable, *hopeless, scene.forum.write()])
    scene.await_reading("hopeless posts to be given up, and the others read", ids)
    failed = scene.revisions(ids).filter(reading=Reading.FAILED, concerns__why="not_scored")
    if {post["id"] for post in hopeless} - set(failed.values_list("post__external_id", flat=True)):
        raise Failed("A post that the model cannot read did not go to a person.")


def hang_scoring(scene: Scene) -> None:
    """One worker never returns from the model, while the other stays well."""
    scene.wait_for("both scorers to be well", lambda: _scorers_well(scene) == [1, 1])
    hung, ids = scene.stall_a_scorer("hang")
    [process] = [each for each in scene.deployment.processes("scoring") if each.pid() == hung]
    scene.wait_for("the hung worker to show in the metrics", lambda: _scorers_well(scene) == [0, 1])
    scene.await_reading("the hung worker's post", ids)
    scene.await_restart("scoring", process, hung)


def _scorers_well(scene: Scene) -> list[float]:
    return sorted(sample.value for sample in scene.metrics("lantern_worker_well", queue="scoring"))


def freeze_timers(scene: Scene) -> None:
    """The whole process stops dead, with whatever locks it holds, just as a page falls due."""
    [timers] = scene.deployment.processes("timers")
    frozen = timers.pid()
    timers.send(signal.SIGSTOP)
    case = scene.make_a_case_overdue()
    scene.await_restart("timers", timers, frozen)
    scene.await_page("the page that fell due meanwhile", case)


def restart_postgres(scene: Scene) -> None:
    """Once by kill -9 of all its processes, and once in good order."""
    postgres = scene.deployment.postgres
    for stop in (postgres.kill, postgres.stop):
        scene.forum.send([scene.forum.write()])
        stop()
        postgres.start()
        ids = scene.forum.send([scene.forum.write()], "the API after PostgreSQL's restart")
        scene.await_reading("a score after PostgreSQL's restart", ids)
    scene.await_page("a page after PostgreSQL's restart", scene.make_a_case_overdue())


Drill = Callable[[Scene], None]
# Round after round. The lines of a round run at the same time, so that faults also meet each other.
ROUNDS: list[list[list[Drill]]] = [
    [
        [out_of_memory, repeat_messages, kill_scoring, poison_post],
        [kill_timers, flush_redis, kill_others, stop_redis],
        [kill_chores, kill_web],
    ],
    [[hang_scoring], [freeze_timers]],
    [[restart_postgres]],
]


def name_of(drill: Drill) -> str:
    return drill.__name__.replace("_", "-")
