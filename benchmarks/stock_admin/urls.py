"""The queue as a careful developer would list it in the admin: the same cases, columns and filters."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import path

from classifiers.contract import STRESSOR_CATEGORIES, TOPICS
from triage import urls
from triage.models import Case
from triage.models.cases import QUEUE_ORDER
from triage.selectors.access import cases_of
from triage.selectors.queue import PAGE


class Site(admin.AdminSite):
    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated


site = Site()


class TopicFilter(admin.SimpleListFilter):
    title = parameter_name = "topics"
    names: Sequence[str] = TOPICS

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in self.names]

    def queryset(self, request: HttpRequest, cases: QuerySet[Case]) -> QuerySet[Case]:
        return cases.filter(**{f"{self.parameter_name}__contains": [self.value()]}) if self.value() else cases


class StressorFilter(TopicFilter):
    title = parameter_name = "stressors"
    names = STRESSOR_CATEGORIES


@admin.register(Case, site=site)
class QueueAdmin(admin.ModelAdmin):
    """It is spared the second count, the actions, the banners and the audit of each excerpt."""

    list_display = ("member", "level", "why", "deadline", "excerpt", "forum", "waiting_since", "claimed_by")
    list_filter = ("level", "forum", TopicFilter, StressorFilter)
    list_select_related = ("member", "forum", "claimed_by", "lead")
    list_per_page = PAGE
    ordering = QUEUE_ORDER
    show_full_result_count = False
    actions = None

    def excerpt(self, case: Case) -> str:
        return case.lead.text[:140] if case.lead else ""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        return cases_of(request.user).queued()

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        response = super().changelist_view(request, extra_context)
        response.using = "stock"
        return response


urlpatterns = [path("stock-admin/", site.urls), *urls.urlpatterns]
