"""Judging projected senses: MWN, BP and the default that weighs both."""
