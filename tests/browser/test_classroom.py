"""A teacher and students on a real server, with and without a login in front."""

import http.client
import re
import shutil
import ssl
from contextlib import closing

import installation
import pytest
from driving import go_to, headline, idle, load_scores, upload
from playwright.sync_api import expect

FERNS = ("ferns.csv", b"id,label,a,b\n" + b"".join(b"%d,a,0.75,0.25\n" % n for n in range(9)))
CLASSROOM = "--mode", "classroom"


def choose(page, guess):
    page.get_by_test_id("stRadioOption").filter(has_text=guess).click()


def test_the_class_votes_and_only_the_teacher_reveals(open_page, start_server):
    with start_server(*CLASSROOM, SHORTLIST_TEACHER_KEY="secret") as url:
        early = open_page(url, width=390)
        expect(headline(early)).to_be_visible()
        teacher = open_page(url + "learn?teacher=secret&lesson=guarantee&projector=yes")
        tally = teacher.locator(".sl-tally b")
        expect(tally).to_have_text(["0 votes"] * 3)
        assert "secret" not in teacher.url
        late = open_page(url + "learn?teacher=guess&lesson=gain&reveal=yes", width=390)
        expect(late.get_by_text("link is out of date")).to_be_visible()
        for student in early, late:
            choose(student, "about half")
            expect(student.get_by_role("button", name="Reveal")).to_have_count(0)
        expect(tally).to_have_text(["0 votes", "0 votes", "2 votes"])
        early.reload()
        expect(early.get_by_role("radio", name="about half")).to_be_checked()
        choose(early, "none")
        expect(tally).to_have_text(["1 vote", "0 votes", "1 vote"])

        teacher.get_by_role("button", name="Reveal").click()
        expect(early.get_by_text("Not quite.")).to_be_visible()
        expect(late.get_by_text("Right!")).to_be_visible()
        expect(teacher.locator(".sl-tally .taken")).to_contain_text("about half")

        projector = teacher.context.new_page()
        projector.goto(url + "learn")
        expect(projector.locator(".sl-tally .taken")).to_contain_text("about half")
        teacher.goto(url + "learn?lesson=class")
        for student, digits in (early, "179"), (late, "1"):
            for picture, picks in (1, digits), (2, "0"):
                for digit in picks:
                    student.locator(f".st-key-set_picture_{picture}").get_by_text(
                        digit, exact=True
                    ).click()
        expect(headline(projector)).to_contain_text("2 students voting")
        for student in early, late:
            idle(student)
        projector.get_by_role("button", name="Reveal").click()
        for page in teacher, early:
            expect(headline(page)).to_contain_text("8.3 points more")
            expect(page.locator(".sl-lists figure")).to_have_count(2)

        teacher.get_by_text("Present", exact=True).click()
        late.goto(url + "learn")
        for student in early, late:
            expect(student.get_by_role("combobox", name="Lesson")).to_have_value(re.compile("^10"))


def test_only_the_teachers_own_moves_move_the_class(open_page, start_server):
    with start_server(*CLASSROOM, SHORTLIST_TEACHER_KEY="secret") as url:
        teacher = open_page(url + "learn?teacher=secret&lesson=rules")
        expect(teacher.locator(".sl-tally")).to_be_visible()
        projector = teacher.context.new_page()
        projector.goto(url + "learn?lesson=rules&projector=yes")
        student = open_page(url + "explore?dataset=not-shared", width=390)
        expect(student.get_by_text("is not on this computer")).to_be_visible()
        student.goto(url)
        expect(student.get_by_text("Following your teacher: 2.")).to_be_visible()

        teacher.goto(url + "learn?lesson=uncertainty")
        expect(projector).to_have_url(re.compile("lesson=uncertainty"))
        projector.reload()
        expect(projector.locator(".sl-tally")).to_be_visible()
        idle(projector)
        expect(student.get_by_text("Following your teacher: 1.")).to_be_visible()
        idle(student)  # The last lesson's guesses stay until the new one's are drawn.

        tally = teacher.locator(".sl-tally b").first
        student.get_by_test_id("stRadioOption").first.click()
        expect(tally).to_have_text("1 vote")
        teacher.locator(".st-key-set_uncertainty_photo").get_by_test_id(
            "stRadioOption"
        ).last.click()
        expect(teacher.get_by_text("This setting asks anew")).to_be_visible()
        expect(student.get_by_text("Your guess was for another setting")).to_be_visible()
        teacher.get_by_role("button", name="Reset").click()
        expect(teacher.get_by_text("This setting asks anew")).to_have_count(0)
        idle(teacher)
        expect(tally).to_have_text("0 votes")


def test_uploads_that_wait_in_a_form_count_until_their_page_is_left(
    open_page, start_server, tmp_path
):
    for name in "abc":
        with (tmp_path / f"{name}.jpg").open("wb") as file:
            file.truncate(160_000_000)
    with start_server(*CLASSROOM) as url:
        page, other = open_page(url + "surveys"), open_page(url + "surveys")

        def status_of_upload(visitor, name):
            expect(visitor.get_by_role("textbox", name="Site")).to_be_visible()
            idle(visitor)
            with visitor.expect_response(lambda reply: reply.request.method == "PUT") as reply:
                upload(visitor, tmp_path / f"{name}.jpg")
            return reply.value.status

        assert [status_of_upload(page, name) for name in "ab"] == [204, 413]
        expect(page.get_by_text("300 MB of uploads at a time")).to_be_visible()
        assert status_of_upload(other, "b") == 204
        page.reload()
        assert status_of_upload(page, "c") == 204
        assert not any(cookie["secure"] for cookie in page.context.cookies())


def test_a_visitors_work_outlasts_a_lost_connection_and_a_reload(open_page, start_server):
    # Streamlit itself forgets a session at once here, as it does after two minutes.
    with start_server(*CLASSROOM, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="0") as url:
        page, sockets = open_page("about:blank"), []
        page.route_web_socket(
            "**/stream", lambda ours: sockets.append((ours, ours.connect_to_server()))
        )
        page.goto(url + "data")
        load_scores(page, FERNS)
        for end in sockets[0]:
            end.close()
        while len(sockets) < 2:
            page.wait_for_timeout(100)
        idle(page)
        go_to(page, "Compare")
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("ferns")
        page.goto(page.url.replace("compare?", "audit?tab=labels&"))
        page.get_by_role("button", name="Drop").first.click()
        expect(page.get_by_text("1 dropped. In a classroom")).to_be_visible()
        page.reload()
        expect(page.get_by_text("1 dropped")).to_be_visible()
    with start_server(*CLASSROOM) as url:
        page.goto(url)
        expect(page.get_by_text("Anything that you added earlier has gone")).to_be_visible()


def nginx_as_documented(folder, port, upstream):
    server = re.search(
        r"```nginx\n(.*?)```", (installation.ROOT / "docs/sharing.md").read_text(), re.S
    )[1]
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}")
    server = server.replace("http://127.0.0.1:8501", upstream.rstrip("/"))
    spare = "".join(
        f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}}"
        f"http {{ access_log off; {spare} {server} }}"
    )
    (folder / "shortlist.htpasswd").write_text("ada:{PLAIN}fern\n")
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout shortlist.key -out shortlist.crt"
    )
    installation.run("openssl", *certificate.split(), cwd=folder)
    return [shutil.which("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx on the PATH")
def test_the_documented_login_in_front(open_page, start_server, tmp_path):
    port = installation.free_port()
    with (
        start_server(*CLASSROOM, "--url", "https://shortlist.example.org/") as upstream,
        installation.serving(nginx_as_documented(tmp_path, port, upstream), port, tmp_path),
    ):
        unchecked = ssl._create_unverified_context()
        for path in "/", "/_stcore/stream", "/_stcore/health":
            with closing(http.client.HTTPSConnection("127.0.0.1", port, context=unchecked)) as link:
                link.request("GET", path)
                assert link.getresponse().status == 401
        login = {"username": "ada", "password": "fern"}
        url = f"https://127.0.0.1:{port}/"
        page = open_page(url + "data", http_credentials=login, ignore_https_errors=True)
        load_scores(page, FERNS)
        page.reload()
        expect(headline(page)).to_contain_text("ferns has 9 samples")
        assert {c["name"]: c["secure"] for c in page.context.cookies()}["shortlist_visitor"]
        page.goto(url)
        page.get_by_text("Join this classroom").click()
        expect(page.get_by_alt_text("A QR code")).to_be_visible()
        expect(page.get_by_text("https://shortlist.example.org/")).to_be_visible()
