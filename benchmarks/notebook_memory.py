"""Memory, open files and widgets of one kernel that runs many `%%vurf` cells.

The cells use no model, so that what is measured is the notebook's side: decoding, pictures,
previews and widgets. Each cuts another clip, so none is answered from the cache.
"""

import json
import os
import tempfile
from pathlib import Path

import psutil
from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.manager import start_new_kernel
from measuring import command_line

_AS_A_BROWSER_WOULD = """\
from vurf_nb.views.display import _live
_widget = list(_live)[-1]
_widget.get_content()
for _key in _widget._clips:
    _widget.get_clip(_key)
"""
_WIDGETS = "len(__import__('ipywidgets').widgets.widget._instances)"


def execute(client: BlockingKernelClient, code: str) -> tuple[int, int]:
    """The bytes of output that a notebook would keep, and the widgets that are open after it."""
    sizes = {}

    def keep(message: dict) -> None:
        if message["msg_type"].endswith("display_data"):
            display = message["content"]["transient"].get("display_id") or len(sizes)
            sizes[display] = len(json.dumps(message["content"]["data"]))

    reply = client.execute_interactive(code, user_expressions={"n": _WIDGETS}, output_hook=keep)
    if reply["content"]["status"] != "ok":
        raise SystemExit("\n".join(reply["content"]["traceback"]))
    return sum(sizes.values()), int(reply["content"]["user_expressions"]["n"]["data"]["text/plain"])


def measure(client: BlockingKernelClient, pid: int, videos: list[Path], cells: int) -> None:
    print("| Cells | Memory, MB | Open files | Open widgets | Largest output, KB |")
    print("|---|---|---|---|---|")
    kernel, largest = psutil.Process(pid), 0
    for count in range(1, cells + 1):
        program = f"CLIP=TRIM(video=VIDEO,start={count / cells / 2},end=0.9)"
        size, widgets = execute(client, f'%%vurf "{videos[count % len(videos)]}"\n{program}')
        execute(client, _AS_A_BROWSER_WOULD)
        largest = max(largest, size)
        if count == 1 or count % max(1, cells // 8) == 0:
            memory_mb, files = kernel.memory_info().rss >> 20, kernel.num_fds()
            print(
                f"| {count} | {memory_mb} | {files} | {widgets} | {largest // 1000} |", flush=True
            )


def main() -> None:
    parser = command_line(__doc__, "data")
    parser.add_argument("--cells", type=int, default=200)
    options = parser.parse_args()
    videos = sorted((options.data / "videos").resolve().glob("room_*.mp4"))
    with tempfile.TemporaryDirectory() as cache:
        manager, client = start_new_kernel(env=os.environ | {"VURF_CACHE_DIR": cache})
        try:
            execute(client, "%load_ext vurf_nb")
            measure(client, manager.provisioner.pid, videos, options.cells)
        finally:
            manager.shutdown_kernel(now=True)


if __name__ == "__main__":
    main()
