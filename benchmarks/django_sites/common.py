"""The settings that the Django sites share. They run in the applications' environment, not in ours."""

SECRET_KEY = "only for a benchmark on loopback"
ALLOWED_HOSTS = ["127.0.0.1"]
SITE_ID = 1
STATIC_URL = "/static/"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db"}}
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}}
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages", "staticfiles", "sites")),
    "haystack",
    "widget_tweaks",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]


def templates(folders, *processors):
    stock = ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth"]
    options = {"context_processors": [*stock, *processors]}
    backend = "django.template.backends.django.DjangoTemplates"
    return [{"BACKEND": backend, "DIRS": folders, "APP_DIRS": True, "OPTIONS": options}]


class Urls:
    """Stands for a module of URLs, which can be imported only once Django has its settings."""

    def __init__(self, load):
        self._load = load

    @property
    def urlpatterns(self):
        from django.urls import include, path

        return [path("", include(self._load()))]
