"""semproj"""
