"""A forum, with django-machina."""

import common
import machina
from common import *  # noqa: F403

PARTS = "forum forum_conversation forum_conversation.forum_attachments forum_conversation.forum_polls forum_feeds"
PARTS += " forum_moderation forum_search forum_tracking forum_member forum_permission"
INSTALLED_APPS = [*common.INSTALLED_APPS, "mptt", "machina", *(f"machina.apps.{part}" for part in PARTS.split())]
MIDDLEWARE = [*common.MIDDLEWARE, "machina.apps.forum_permission.middleware.ForumPermissionMiddleware"]
TEMPLATES = common.templates([machina.MACHINA_MAIN_TEMPLATE_DIR], "machina.core.context_processors.metadata")
STATICFILES_DIRS = [machina.MACHINA_MAIN_STATIC_DIR]
CACHES = {it: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"} for it in ("default", "machina_attachments")}
ROOT_URLCONF = common.Urls(lambda: "machina.urls")
MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE = 2


def fill(marks):
    from django.apps import apps
    from django.contrib.auth.models import AnonymousUser
    from machina.apps.forum_permission.shortcuts import assign_perm

    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    author, forum = create("auth.User", username="author"), create("forum.Forum", name="General", type=0)
    for permission in ("can_see_forum", "can_read_forum"):
        assign_perm(permission, AnonymousUser())
    for number, mark in enumerate(marks):
        if number % 5 == 0:
            topic = create("forum_conversation.Topic", forum=forum, poster=author, subject=mark[:4], type=0, status=0)
        create("forum_conversation.Post", topic=topic, poster=author, subject=topic.subject, content=mark)
