"""Webhooks from forums, replies to members, and the admin pages that set both up."""
