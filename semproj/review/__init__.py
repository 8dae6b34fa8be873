"""What people look at and judge: the report, `show`, audits and reviewed sheets."""
