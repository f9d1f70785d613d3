"""OpenID Connect, for people who already have an account or an invitation."""

import hashlib
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.helpers import render_authentication_error
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from requests import RequestException

from triage.actions import credentials, sign_ins
from triage.errors import Refused

PROVIDER = "sso"
UNVERIFIED = "Your provider has not verified your e-mail address, so Lantern cannot tell who you are."
# A provider that cannot be reached, or that leaves out something that the standard requires.
PROVIDER_FAULTS = (RequestException, KeyError)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def list_apps(self, request: HttpRequest, provider: Any = None, client_id: Any = None) -> list[SocialApp]:
        app = SocialApp(
            provider="openid_connect",
            provider_id=PROVIDER,
            name=settings.OIDC_NAME,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_CLIENT_SECRET,
            settings={"server_url": settings.OIDC_ISSUER, "oauth_pkce_enabled": True},
        )
        return [app] if settings.OIDC_ISSUER else []

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return False

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> Any:
        """Runs before the identity is looked up, and keeps of the provider's claims only who it is."""
        identity = sociallogin.account
        token, profile = identity.extra_data["id_token"], identity.extra_data.get("userinfo", {})
        if str(token["sub"]) != identity.uid:
            raise PermissionDenied
        # The address and its verification come from one source, or one could vouch for the other's address.
        claims = profile if "email" in profile else token
        verified = claims.get("email_verified", settings.OIDC_TRUST_EMAIL) in (True, "true")
        sociallogin.user.email = str(claims.get("email") or "") if verified else ""
        sociallogin.user.first_name = "".join(filter(str.isprintable, str(data.get("name") or "")))[:150]
        # A subject is unique only within its issuer, and the operator may change issuer.
        identity.uid = hashlib.sha256(f"{token['iss']} {identity.uid}".encode()).hexdigest()
        identity.extra_data = {"issuer": token["iss"]}
        return sociallogin.user

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Exception | None = None, **kwargs: Any
    ) -> None:
        if exception and not isinstance(exception, PROVIDER_FAULTS):
            sign_ins.note_failure(user=None, why=sign_ins.Failure.SINGLE_SIGN_ON)

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if sociallogin.is_existing:
            return
        claimed = sociallogin.user
        try:
            if not claimed.email:
                raise Refused(UNVERIFIED)
            sociallogin.user = credentials.link_identity(
                identity=sociallogin.account, verified_email=claimed.email, name=claimed.first_name
            )
        except Refused as refusal:
            sign_ins.note_failure(user=None, why=sign_ins.Failure.SINGLE_SIGN_ON)
            page = render(
                request, "socialaccount/authentication_error.html", {"problem": refusal}, status=403
            )
            raise ImmediateHttpResponse(page) from None


@require_GET
def start(request: HttpRequest) -> HttpResponse:
    """Reached by a link: the content security policy would stop a form from ending at the provider."""
    provider = _provider(request)
    try:
        return provider.redirect(request, AuthProcess.LOGIN, next_url=get_next_redirect_url(request))
    except PROVIDER_FAULTS as fault:
        return render_authentication_error(request, provider, exception=fault)


@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    provider = _provider(request)
    try:
        return views.callback(request, provider_id)
    except PROVIDER_FAULTS as fault:
        return render_authentication_error(request, provider, exception=fault)


def _provider(request: HttpRequest) -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    return get_adapter().get_provider(request, PROVIDER)
