from django.urls import path

from triage.views.members import pages

urlpatterns = [
    path("members/<int:member_id>/", pages.overview, name="history"),
    path("members/<int:member_id>/past/", pages.past, name="member_past"),
    path("members/<int:member_id>/posts/", pages.posts, name="member_posts"),
    path("members/<int:member_id>/posts/find/", pages.find_post, name="member_find_post"),
    path("members/images/<int:image_id>/", pages.image, name="image"),
]
