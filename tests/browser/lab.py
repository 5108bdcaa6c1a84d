"""A JupyterLab server on loopback, and a notebook in it that Playwright drives."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
NAME = "test.ipynb"

_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}
_FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]
_PANEL = "window.jupyterapp.shell.currentWidget"


@contextmanager
def serve(home):
    """Yield the address and the folder of a server that keeps all its state under `home`."""
    for plugin, values in _SETTINGS.items():
        path = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    (folder := home / "work").mkdir()
    kernel = {"name": "python3", "display_name": "Python 3"}
    empty = {"cells": [], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    (folder / NAME).write_text(json.dumps(empty))
    token = secrets.token_hex(16)
    with (home / "server.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *_FLAGS]
        server = subprocess.Popen(
            command, cwd=folder, env=_environment(home, token), stdout=log, stderr=log
        )
    try:
        yield f"{_address(server, home)}lab/tree/{NAME}?token={token}", folder
    finally:
        server.terminate()
        server.wait(30)


def _environment(home, token):
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
        "VURF_CACHE_DIR": "cache",
    }
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("VURF_", "OPENAI_"))}
    ours = {name: str(home / folder) for name, folder in folders.items()}
    return inherited | ours | {"JUPYTER_TOKEN": token, "PYTHONPATH": str(REPOSITORY)}


def _address(server, home):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        for path in home.glob("runtime/jpserver-*.json"):
            if (text := path.read_text()).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'server.log').read_text()}")


class Notebook:
    """`page` is Playwright's, and `folder` is the kernel's working directory."""

    def __init__(self, page, address, folder):
        self.page, self.folder, self.console_errors = page, folder, []
        page.goto(address)
        page.wait_for_function(f"window.jupyterapp && {_PANEL}?.sessionContext?.session?.kernel")
        page.evaluate("window.jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        self.execute("%load_ext vurf_nb")
        page.on("pageerror", lambda error: self.console_errors.append(str(error)))
        page.on("console", lambda m: m.type == "error" and self.console_errors.append(m.text))

    def run(self, source, wait=True):
        """Run `source` in a new cell, and give the locator of its output."""
        self.add_cell(source)
        self.run_again(wait)
        return self.output(self.page.locator(".jp-Notebook .jp-Cell").count() - 1)

    def add_cell(self, source):
        script = f"""source => {{
            const notebook = {_PANEL}.content, cells = notebook.model.sharedModel;
            cells.addCell({{cell_type: "code", source, metadata: {{trusted: true}}}});
            notebook.activeCellIndex = cells.cells.length - 1;
        }}"""
        self.page.evaluate(script, source)

    def run_again(self, wait=True):
        """Run the active cell."""
        run = "window.jupyterapp.commands.execute('notebook:run-cell')"
        self.page.evaluate(f"async () => {{ {'await' if wait else ''} {run}; }}")

    def output(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")

    def execute(self, code, expression="None"):
        """Run `code` in the kernel, outside any cell; give the JSON value of `expression`."""
        script = f"""async ([code, value]) => {{
            const kernel = {_PANEL}.sessionContext.session.kernel;
            const request = {{code, store_history: false, user_expressions: {{value}}}};
            return (await kernel.requestExecute(request).done).content;
        }}"""
        as_json = f"__import__('json').dumps({expression}).encode().hex()"
        reply = self.page.evaluate(script, [code, as_json])
        value = reply.get("user_expressions", {}).get("value", reply)
        assert value["status"] == "ok", "\n".join(value["traceback"])
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    def value(self, expression):
        """A Python expression's value, once every widget has finished its actions."""
        self.page.wait_for_function("!document.querySelector('.vurf[aria-busy=true]')")
        return self.execute("", expression)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def set_theme(self, theme):
        """`theme` is "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(
            f"body[data-jp-theme-name='JupyterLab {theme}']", state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def set_width(self, pixels):
        self.page.set_viewport_size({"width": pixels, "height": 1400})

    def save(self):
        """Save the notebook, and give the file's path."""
        self.page.evaluate(f"{_PANEL}.context.save()")
        return self.folder / NAME

    @contextmanager
    def reopened(self, name):
        """Open another notebook with no kernel, and yield its locator."""
        script = """async path => {
            const how = {path, kernelPreference: {shouldStart: false, canStart: false}};
            const panel = await jupyterapp.commands.execute("docmanager:open", how);
            await panel.revealed;
            return panel.id;
        }"""
        id = self.page.evaluate(script, name)
        try:
            yield self.page.locator(f"[id='{id}'] .jp-Notebook")
        finally:
            self.page.evaluate(f"{_PANEL}.dispose()")
            self.command("docmanager:open", path=NAME)

    def reset(self):
        self.page.evaluate(f"""() => {{
            const cells = {_PANEL}.content.model.sharedModel;
            cells.deleteCellRange(1, cells.cells.length);
        }}""")
        self.set_width(1200)
        self.execute(
            "%reset -f\n"
            "import vurf_nb as vurf, vurf_nb.settings\n"
            "vurf_nb.settings.notebook_layer.clear()\n"
            "vurf_nb.settings.resolve().store.clear()"
        )
        self.console_errors.clear()
