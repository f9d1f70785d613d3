from dataclasses import replace

import pytest
from django.utils import timezone

from classifiers.contract import Post
from classifiers.posts.encoders import FOLDER_VARIABLE
from classifiers.posts.retraining.errands import shipped
from tests.learning import in_shadow
from tests.stack import wait_for
from triage.actions import registry
from triage.models.registry import Bundle, BundleFile, Standing
from worker.models import LiveModels

SHIPPED = shipped("en")
OTHER = replace(SHIPPED, calibration=replace(SHIPPED.calibration, slope=0.5))


def serving(models):
    return models.scorer().score([Post("", "")])[0].model


@pytest.fixture
def make_live(db):
    def make_live():
        bundle = in_shadow(registry.add(files=(OTHER.description(), OTHER.changes)), version=OTHER.version)
        Bundle.objects.update(standing=Standing.LIVE, promoted_at=timezone.now())
        return bundle

    return make_live


def test_a_worker_takes_up_each_change_by_itself_and_scores_meanwhile(make_live, admin):
    models = LiveModels()
    assert serving(models) == SHIPPED.version
    bundle = make_live()
    assert serving(models) == SHIPPED.version
    wait_for(lambda: serving(models) == OTHER.version, 600)
    registry.roll_back(bundle=bundle, actor=admin)
    wait_for(lambda: serving(models) == SHIPPED.version, 600)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [({"weights": b"torn"}, "checksum"), ({"description": SHIPPED.description()}, "changed")],
)
def test_a_live_bundle_that_is_damaged_is_refused_and_the_old_one_serves(make_live, damage, reason):
    make_live()
    BundleFile.objects.update(**damage)
    assert serving(LiveModels()) == SHIPPED.version
    assert reason in Bundle.objects.get(standing=Standing.REFUSED).problem


def test_one_machine_s_fault_does_not_unseat_a_model(make_live, monkeypatch, tmp_path):
    models = LiveModels()
    serving(models)
    make_live()
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    wait_for(lambda: serving(models) == SHIPPED.version and not models._may_try(), 600)
    assert Bundle.objects.get().standing == Standing.LIVE


def test_a_method_that_cannot_be_served_is_logged_once_and_scoring_goes_on(db, settings, tmp_path, caplog):
    settings.POST_METHODS = [tmp_path]
    models = LiveModels()
    assert [serving(models), serving(models)] == [SHIPPED.version] * 2
    assert caplog.text.count("LANTERN_POST_METHODS is not in use") == 1
