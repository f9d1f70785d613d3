from allauth.account import views as account
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from django.urls import include, path, re_path
from django.views.generic import RedirectView, TemplateView

from triage.views.access import for_staff
from triage.views.accounts import entrance, forums, members, single_sign_on, staff

# allauth's pages are listed one by one: its own list holds sign-up, and others that make no sense here.
accounts = [
    path("login/", entrance.SignIn.as_view(), name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("join/", entrance.join, name="join"),
    path("reauthenticate/", for_staff(account.reauthenticate), name="account_reauthenticate"),
    path("password/change/", for_staff(account.password_change), name="account_change_password"),
    path(
        "password/none/",
        for_staff(TemplateView.as_view(template_name="accounts/no_password.html")),
        name="account_set_password",
    ),
    path("password/forgotten/", entrance.forgotten, name="forgotten_password"),
    path("password/reset/", entrance.reset_password, name="reset_password"),
    path("2fa/", for_staff(mfa.index), name="mfa_index"),
    path("2fa/authenticate/", entrance.enter_code, name="mfa_authenticate"),
    path("2fa/reauthenticate/", for_staff(mfa.reauthenticate), name="mfa_reauthenticate"),
    path("2fa/activate/", for_staff(totp.activate_totp), name="mfa_activate_totp"),
    path("2fa/deactivate/", for_staff(totp.deactivate_totp), name="mfa_deactivate_totp"),
    path("2fa/codes/", for_staff(codes.view_recovery_codes), name="mfa_view_recovery_codes"),
    path("2fa/codes/new/", for_staff(codes.generate_recovery_codes), name="mfa_generate_recovery_codes"),
    path("sso/", single_sign_on.start, name="single_sign_on"),
    re_path(r"^(?P<provider_id>sso)/callback/$", single_sign_on.callback, name="openid_connect_callback"),
    path(
        "sso/cancelled/",
        RedirectView.as_view(pattern_name="account_login"),
        name="socialaccount_login_cancelled",
    ),
]

person = [
    path("", staff.person, name="admin_person"),
    path("deactivate/", staff.set_active, {"active": False}, name="admin_deactivate"),
    path("reactivate/", staff.set_active, {"active": True}, name="admin_reactivate"),
    path("reset-link/", staff.reset_link, name="admin_reset_link"),
    path("clear-second-factor/", staff.clear_second_factor, name="admin_clear_second_factor"),
]

urlpatterns = [
    path("accounts/", include(accounts)),
    path("admin/site/staff/", staff.staff_list, name="admin_staff"),
    path("admin/site/staff/<int:user_id>/", include(person)),
    path(
        "admin/site/invitations/<int:invitation_id>/revoke/",
        staff.revoke_invitation,
        name="admin_revoke_invitation",
    ),
    path("admin/site/forums/add/", forums.add_forum, name="admin_add_forum"),
    path("admin/forums/", forums.forum_list, name="admin_forums"),
    path("admin/forums/<int:forum_id>/", forums.forum_page, name="admin_forum"),
    path(
        "admin/forums/<int:forum_id>/tokens/<int:token_id>/revoke/",
        forums.revoke_token,
        name="admin_revoke_token",
    ),
    path("admin/members/", members.members, name="admin_members"),
]
