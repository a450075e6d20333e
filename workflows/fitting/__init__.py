"""Choosing a rule, and preparing the scores that it is fitted on."""
