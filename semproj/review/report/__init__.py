"""The HTML report of a run, and the search that the report and `show` share."""
