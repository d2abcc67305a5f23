"""Diagnostics and calibration."""

from slr_desktop.ui.analysis.analysis import AnalysisTools

__all__ = ["AnalysisTools"]
