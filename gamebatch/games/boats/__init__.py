"""Boats, a sea battle between two to six ships. docs/boats.md has its numbered rules."""
