from hardway.agents import counters, shelf_writer


def test_a_weeks_counts_outlast_the_summing_of_the_log(project):
    shelf_writer.trust(project)
    shelf = project.shelf
    counters.add(shelf, ["once"], counters.REPEAT, at=100)
    for at in (100, 200):
        counters.add(shelf, ["often"] * 8000, counters.RETRIEVAL, at=at)
        counters.compact(shelf)
    assert len(counters.between(shelf, 100, 200)) == 8001
    assert counters.read(shelf)["often"].retrievals == 16000
