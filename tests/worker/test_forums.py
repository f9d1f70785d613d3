import threading

import pytest

from tests.forums.fixtures import Connected
from tests.stack import wait_for
from worker import forums


@pytest.mark.django_db(transaction=True)
def test_a_forum_that_hangs_holds_up_no_other_and_is_worked_by_one_thread(forum, other_forum, admin):
    with Connected() as stuck, Connected() as well:
        stuck.connect(forum, admin).requests.clear()
        well.connect(other_forum, admin)
        post, over = well.write(well.user("ash"), "hello"), threading.Event()
        stuck.fail(lambda: over.wait(30))
        threads = forums.poll() + forums.poll()
        try:
            wait_for(lambda: well.words(post) and stuck.requests, 10)
            assert len(stuck.requests) == 1
        finally:
            over.set()
            for thread in threads:
                thread.join()
