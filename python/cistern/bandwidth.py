"""Measures simultaneous copies between the memories of a machine or a cluster."""

from ._core.measuring import *  # noqa: F403
