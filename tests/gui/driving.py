"""Steps that a teacher takes in the main window."""

from detector_app.gui.consent_dialog import ConsentDialog


def tab(window, name):
    view = getattr(window.results, name)
    window.results.tabs.setCurrentWidget(view)
    return view


def consent_of(window, finish):
    finish(window)
    return window.findChildren(ConsentDialog)[-1]


def marks(view, wanted):
    """The stretches of text whose format is wanted, as Qt holds them, without line ends."""
    block, found = view.text.document().begin(), []
    while block.isValid():
        found += [part.fragment().text() for part in block.begin() if wanted(part.fragment().charFormat())]
        block = block.next()
    return found
