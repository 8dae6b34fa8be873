"""Moved. This module goes once its importers use the new one."""

from semproj.tagging.command import tag_file

__all__ = ["tag_file"]
