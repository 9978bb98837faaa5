import pytest
from report_data import finished_run

from vcmnet.report.page import write_page


@pytest.fixture(scope="session")
def run():
    return finished_run(synthetic=True)


@pytest.fixture(scope="session")
def written(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_page(run, folder / "report.html", folder / "tables", folder / "figures")
    return folder
