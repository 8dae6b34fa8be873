"""Moved. This module goes once its importers use the new one."""

from semproj.tagging.plain_english import open_english

__all__ = ["open_english"]
