"""The server's half of the launcher tile: put the course in the user's folder."""

from pathlib import Path

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web


class CourseHandler(APIHandler):
    """Adds what is missing of the course, and answers with the page to open."""

    auth_resource = "contents"

    @web.authenticated
    @authorized
    async def post(self) -> None:
        # Imported late, because every Jupyter server in the environment loads this module.
        from ..course import folder

        root = Path(self.contents_manager.root_dir)
        course = folder.locate(root)
        try:
            changes = folder.fill(course)  # Not in a thread: a double click would race with itself.
        except (OSError, ValueError) as error:
            raise web.HTTPError(500, "The course could not be written: %s", error) from error
        await self.finish(
            {
                "path": (course / folder.first_page()).relative_to(root).as_posix(),
                "advice": folder.advice(changes.outdated) if changes.outdated else None,
            }
        )


def _load_jupyter_server_extension(server: ServerApp) -> None:
    route = url_path_join(server.base_url, "wtls-course", "open")
    server.web_app.add_handlers(".*$", [(route, CourseHandler)])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
