"""The line that names the run in a panel that cannot show a whole method."""

from edgestudio.gui.widgets.basic import Line
from edgestudio.workspace.compared import single_run_text
from edgestudio.workspace.screen import Screen


class RunLine(Line):
    def present(self, screen: Screen) -> None:
        text = single_run_text(screen)
        self.setText(text)
        self.setVisible(bool(text))
