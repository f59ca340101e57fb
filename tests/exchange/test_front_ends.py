import io
import os
import tarfile
import zipfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.support.web import check_screen

LOG = "Task,Mine,Key,Date\n7 × 8,54,56,01/02/2027\n9 × 6,,54,02/02/2027\n"


def upload(client, name, data):
    return (
        "/api/v1/imports/"
        + client.post("/api/v1/imports", files={"file": (name, data)}).json()["id"]
    )


def test_the_commands_import_and_export(hardway):
    Path("log.csv").write_text(LOG, encoding="utf-8")
    mapped = [
        "import",
        "log.csv",
        "--map",
        "title=Task",
        "--map",
        "mistake=Mine",
        "--map",
        "answer=3",
    ]

    assert "--date-order" in hardway(*mapped, code=1).stderr
    told = hardway.json(*mapped, "--date-order", "mdy", "--subject", "Maths")
    assert (told["added"], told["skipped"][0]["row"], told["books"]) == (1, 3, ["Maths"])
    assert hardway.json("export", "out.xlsx", "--book", "Maths")["entries"] == 1
    assert ".csv" in hardway("export", "out.doc", code=1).stderr


def test_an_agents_stores_go_to_its_shelves_and_only_by_command(hardway, client):
    Path("store/state").mkdir(parents=True)
    Path("store/state/catalog.json").write_text("[]")
    with tarfile.open("stores.tar.gz", "w:gz") as archive:
        archive.add("store")

    assert hardway.json("import", "stores.tar.gz", "--dry-run")["added"] == 0
    refusal = client.post(
        upload(client, "stores.tar.gz", Path("stores.tar.gz").read_bytes()), json={}
    )
    assert "hardway import" in refusal.json()["error"]["message"]


def test_uploads_stay_in_their_folder_and_are_cleaned_up(client, home):
    first = upload(client, "../../words.csv", b"cat,chat\ndog,chien\n")
    [waiting] = home.glob("uploads/*/*")
    assert waiting.name == "words.csv"
    assert client.post(first, json={}).json()["books"] == ["words"]
    assert client.post(first, json={}).status_code == 404

    upload(client, "forgotten.csv", b"a,b\n")
    [forgotten] = home.glob("uploads/*")
    os.utime(forgotten, (0, 0))
    client.get("/import")
    assert not list(home.glob("uploads/*"))


def test_markdown_with_media_downloads_as_a_zip(client):
    image = io.BytesIO()
    Image.new("RGB", (2, 2)).save(image, "PNG")
    photo = client.post("/api/v1/media", files={"file": image.getvalue()}).json()["name"]
    client.post(upload(client, "猫.csv", f"front,back\ncat,![]({photo})\n".encode()), json={})

    download = client.get("/api/v1/export?format=md&book=1")

    assert download.headers["content-disposition"].endswith("%E7%8C%AB.zip")
    assert zipfile.ZipFile(io.BytesIO(download.content)).namelist() == [
        "猫.md",
        f"猫-media/{photo}",
    ]


def choose(page, name, text):
    page.set_input_files(
        "[type=file]", {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def test_tags_that_spaces_split_can_be_kept_whole(page, client):
    page.goto("/import")
    choose(page, "history.csv", "Front,Back,Tags\n1945,Peace,World War II\n")
    expect(page.locator("#forecast")).to_contain_text("split at spaces")
    page.get_by_text("How the file is read").click()
    page.get_by_label("Tag separator").select_option("comma")
    expect(page.locator("#forecast")).not_to_contain_text("split at spaces")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("added")
    assert client.get("/api/v1/entries").json()[0]["tags"] == ["World War II"]


def test_a_file_that_does_not_map_is_mapped_by_hand_imported_and_undone(page, client):
    page.goto("/import?kind=mistake")
    choose(page, "log.csv", "Task,Mine,Solution,Date\n" + LOG.partition("\n")[2])
    expect(page.locator("#problem")).to_contain_text("“Columns” below")

    page.get_by_label("Question", exact=True).select_option(label="Task")
    expect(page.locator("#problem")).to_contain_text("Wrong answer")
    page.get_by_label("Wrong answer").select_option(label="Mine")
    expect(page.locator("#problem")).to_contain_text("“Date order” below")
    page.get_by_label("Date order").select_option("mdy")
    expect(page.locator("#forecast dd")).to_have_text(["1", "0", "0", "1"])
    check_screen(page)

    page.locator("#name-field select").select_option(label="New…")
    page.get_by_role("combobox", name="Name of the new one", exact=True).fill("Maths")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("needs the wrong answer")
    [entry] = client.get("/api/v1/entries").json()
    assert (entry["subject"], entry["date"]) == ("Maths", "2027-01-02")

    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".toast")).to_contain_text("Undone")
    assert client.get("/api/v1/entries").json() == []


def test_a_taken_deck_name_is_numbered_and_a_known_file_adds_nothing(open_page, client):
    client.post(upload(client, "words.csv", b"cat,chat\ndog,chien\n"), json={})
    page = open_page()
    page.goto("/import")
    confirm = page.get_by_role("button", name="Import", exact=True)

    choose(page, "words.csv", "cat,chat\ndog,chien\n")
    expect(page.locator("#forecast")).to_contain_text("imported this already")
    expect(confirm).to_be_disabled()

    page.get_by_role("button", name="Choose another file").click()
    choose(page, "words.csv", "red,rouge\nblue,bleu\n")
    expect(page.locator("#name-field input")).to_have_value("words (2)")
    page.get_by_label("Add to your deck “words”").check()
    confirm.click()
    expect(page.get_by_role("link", name="See what came in")).to_have_attribute("href", "/decks/1")

    page.get_by_label("Format").select_option("csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert "blue,bleu" in Path(download.value.path()).read_text(encoding="utf-8")


def test_the_preview_and_the_outcome_show_each_update_old_beside_new(page, client):
    text = "Front,Back\n{} gas is <b>it?,CO2\nowl,hibou\n"
    client.post(upload(client, "words.csv", text.format("Whcih").encode()), json={})
    page.goto("/import")
    choose(page, "words.csv", text.format("Which"))
    cells = ["Front", "Whcih gas is <b>it?", "Which gas is <b>it?"]
    expect(page.locator("#forecast .updated-entries td")).to_have_text(cells)
    check_screen(page)

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#outcome del, #outcome ins")).to_have_text(["Whcih", "Which"])


def test_the_command_shows_each_update_old_beside_new(hardway):
    text = "Q: " + "and so on " * 20 + "{} gas?\nA: CO2"
    Path("plants.md").write_text(text.format("whcih"))
    hardway("import", "plants.md")
    Path("plants.md").write_text(text.format("which"))
    start = "… so on and so on and so on"
    assert (
        f"Front: {start} whcih gas? → {start} which gas?" in hardway("import", "plants.md").stdout
    )
