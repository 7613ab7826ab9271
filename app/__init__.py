"""The desktop app that `playfield play` opens.

`shell.App` owns the window, the loop and a stack of pages. To add a screen, subclass `page.Page`:

    class Greeting(Page):
        title = "Greeting"  # a page with a title gets the backdrop, a heading and Back

        def begin(self) -> None:
            self.name = TextField(self.app.settings.nickname, limit=16)

        def draw(self, canvas: Canvas) -> None:
            form = Form(canvas, self.ui)  # labelled rows in a panel
            form.text("Name", self.name, on_enter=self.app.pop)
            self.footer(canvas, Choice("Done", self.app.pop))

| To | Use |
|---|---|
| Move between pages | `app.push(page)`, `app.pop()`, `app.replace(page)`, `app.home()` |
| Say something for a few seconds | `app.notify(text)`, or raise `InputError` |
| Show a long list | `pager.Pager` |
| Do something slow, such as compiling | `app.work(label, job, then)` |
| Read or change the settings | `app.settings`, `app.change_settings(nickname=...)` |
| Tidy up | `Page.leave`, which also runs when the window closes |
| Show a game | `staged.StagedPage`, which holds a `render.stage.Stage` |
| Add to the main menu | `title.ONLINE` |
"""

from .. import render  # noqa: F401  (sets SDL's options before pygame is imported)
