"""SPACER: run over ten cybermen in a rainbow universe, on an emulated VZ200."""
