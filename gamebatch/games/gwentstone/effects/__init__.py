"""The effect language: what cards do, written as data."""
