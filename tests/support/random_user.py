"""Uses whatever the window offers, at random. A new mode, tool, panel or dialog is reached without being listed."""

from collections import Counter

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QColorDialog,
    QComboBox,
    QDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from edgestudio.gui.actions import RECENT
from tests.support.driving import LEFT, PLAIN, spin

LEAVING = (
    "Quit",
    RECENT,
    "Open data…",
    "Open a project…",
    "Open the demo",
    "Open the demo of measuring",
    "Scenes, to score and to tune",
    "Parts, to measure",
    "Try the demo",
)  # the project under test
WORDS = ("crack", "a1", "3", "0.5", "", "<b>&%_\\", "=1+1")
KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Backspace, Qt.Key.Key_Escape
CONTROLS = QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit | QTabBar


class RandomUser:
    def __init__(self, user, chance):
        self.user, self.chance, self.reached = user, chance, Counter()
        self._answering = QTimer(interval=1, timeout=self._answer_question)

    def act(self):
        self._answering.start()
        self.chance.choices(*zip(*self._choices().items(), strict=True))[0]()
        spin(self.chance.choice([0, 0, 0, 0.003, 0.03]))
        self._answering.stop()
        view = self.user.view
        self.reached.update([f"mode {view.mode}", f"tool {view.tool}", f"centre {view.centre}"])

    def close_all(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        while dialogs := self._dialogs():
            dialogs[-1].reject()
        self.user.return_to_window()

    def _choices(self):
        if QApplication.activePopupWidget():
            return {self._use_popup: 1}
        if self._dialogs():
            return {self._use_control: 8, self.close_all: 1}
        on_canvas = (14 if self.user.workspace.mode.edits_truth else 3) * self.user.canvas.isVisible()
        return {
            self._press_shortcut: 10,
            self._choose_from_menu: 1,
            self._use_control: 8,
            self._use_canvas: on_canvas,
            lambda: self.user.press(self.chance.choice(["Ctrl+Z", "Ctrl+Y", "Return"]), settle=False): 2,
        }

    def _dialogs(self):
        return [one for one in self.user.window.findChildren(QDialog) if one.isVisible()]

    def _action(self, has_keys):
        actions = self.user.window.menus.by_text.values()
        offered = [one for one in actions if one.isEnabled() and one.text() not in LEAVING]
        return self.chance.choice([one for one in offered if bool(one.shortcuts()) == has_keys])

    def _press_shortcut(self):
        self.user.return_to_window()
        self.user.window.viewer.setFocus()
        self.user.press(self._action(has_keys=True).shortcut().toString(), settle=False)

    def _choose_from_menu(self):
        action = self._action(has_keys=False)
        menu = next(owner for owner in action.associatedObjects() if isinstance(owner, QMenu))
        menu.popup(QPoint(0, 0))
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())

    def _use_popup(self):
        """A click beside the picture can open the File menu, whose entries include Quit."""
        popup = QApplication.activePopupWidget()
        entries = [entry for entry in popup.actions() if entry.text() not in LEAVING]
        if self.chance.random() < 0.2:
            popup.close()
        elif isinstance(popup, QMenu) and entries:
            QTest.mouseClick(popup, LEFT, PLAIN, popup.actionGeometry(self.chance.choice(entries)).center())
        else:
            self._use_control(popup)

    def _use_control(self, parent=None):
        parent = parent or next(reversed(self._dialogs()), self.user.window.centralWidget())
        self.reached[type(parent).__name__] += 1
        usable = [one for one in parent.findChildren(QWidget) if one.isVisible() and one.isEnabled()]
        usable = [one for one in usable if not (isinstance(one, QAbstractButton) and one.text() in LEAVING)]
        controls = [one.viewport() for one in usable if isinstance(one, QAbstractScrollArea)]
        controls += [one for one in usable if isinstance(one, CONTROLS) or "mousePressEvent" in vars(type(one))]
        control = self.chance.choice(controls or [parent])
        if isinstance(control, QLineEdit):
            QTest.mouseDClick(control, LEFT)
            QTest.keyClicks(control, self.chance.choice(WORDS))
            QTest.keyClick(control, Qt.Key.Key_Return)
        elif isinstance(control, QComboBox | QAbstractSpinBox):
            QTest.keyClick(control, self.chance.choice(KEYS[:2]))
        elif isinstance(control, QAbstractButton):
            QTest.mouseClick(control, LEFT, PLAIN, QPoint(8, control.height() // 2))
        else:
            self._use_mouse(control, lambda: self._place_in(control))

    def _use_canvas(self):
        """Often on a stroke, which a random place would seldom hit."""
        canvas, points = self.user.canvas, [point for stroke in self.user.strokes() for point in stroke.points]

        def place():
            is_on_stroke = points and self.chance.random() < 0.4
            return self.user.place_of(self.chance.choice(points)) if is_on_stroke else self._place_in(canvas)

        if self.chance.random() < 0.1:
            self.user.wheel((self.chance.randrange(100), self.chance.randrange(100)), self.chance.choice([-2, -1, 1]))
        else:
            self._use_mouse(canvas, place)

    def _use_mouse(self, widget, place):
        modifier = self.chance.choice([PLAIN, PLAIN, PLAIN, Qt.KeyboardModifier.ShiftModifier])
        window = widget.window().windowHandle()

        def spot():
            x, y = widget.mapTo(widget.window(), place()).toTuple()
            return QPoint(min(max(x, 1), window.width() - 1), min(max(y, 1), window.height() - 1))

        def drag():
            spots = [spot() for _ in range(4)]
            QTest.mousePress(window, LEFT, modifier, spots[0])
            for one in spots[1:]:
                QTest.mouseMove(window, one)
            QTest.mouseRelease(window, LEFT, modifier, spots[-1])

        gestures = {
            drag: 4,
            lambda: QTest.mouseClick(window, LEFT, modifier, spot()): 5,
            lambda: QTest.mouseDClick(window, LEFT, PLAIN, spot()): 1,
            lambda: QTest.mouseClick(window, Qt.MouseButton.RightButton, PLAIN, spot()): 1,
        }
        self.chance.choices(list(gestures), list(gestures.values()))[0]()

    def _place_in(self, widget):
        return QPoint(self.chance.randrange(max(widget.width(), 1)), self.chance.randrange(max(widget.height(), 1)))

    def _answer_question(self):
        """Qt's own dialogs, and a button's menu, do not return until they are answered."""
        question = QApplication.activeModalWidget()
        if isinstance(question, QInputDialog | QColorDialog):
            QTest.keyClicks(question.findChild(QLineEdit), self.chance.choice(WORDS))
            QTest.keyClick(question, self.chance.choice([Qt.Key.Key_Return, Qt.Key.Key_Escape]))
        elif QApplication.activePopupWidget() and QApplication.instance().thread().loopLevel():
            self._use_popup()
