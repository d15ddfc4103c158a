"""The learner's work as a zipped workspace, which the terminal's commands read."""

import io
import zipfile

from rlkatas_web.dojo.desk import Work, laid_out
from rlkatas_web.site import Site


def export(site: Site, work: Work) -> bytes:
    archive = io.BytesIO()
    with laid_out(site, work) as workspace:
        workspace.fill(site.track, site.solutions)
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in sorted(filter(lambda path: path.is_file(), workspace.root.rglob("*"))):
                zipped.write(path, "katas" / path.relative_to(workspace.root))
    return archive.getvalue()
