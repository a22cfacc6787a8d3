from learners import concepts
from learners.crew import last
from learners.scoring import accuracy
from pbc_app.model.prunings import study_prunings
from tests.tables import fitted, whole_task


def study(training, validation, learner="id3", **options):
    found = last(
        study_prunings(whole_task(fitted(training, learner, **options), training, validation), with_rules=True)
    )
    return found, {method.title: method for method in found.methods}


def test_on_a_noisy_simple_concept_every_method_beats_no_pruning_by_more_than_chance():
    found, methods = study(concepts.xor(1, 9, 600, noise=0.15), concepts.xor(1, 9, 600, seed=1, noise=0.15))
    unpruned = methods.pop("No pruning")
    assert (found.leaves[0], found.validation[0]) == (unpruned.size, unpruned.validation.share)
    assert len(methods) == 5
    for method in methods.values():
        assert (
            method.against_unpruned.wins > method.against_unpruned.losses
            and not method.against_unpruned.could_be_chance
        )


def test_reduced_error_pruning_is_not_scored_on_the_rows_that_it_pruned_with():
    validation = concepts.xor(1, 9, 400, seed=1, noise=0.5)
    method = study(concepts.xor(1, 9, 600, noise=0.5), validation)[1]["Reduced-error"]
    assert method.uses_validation
    assert accuracy(method.result, validation).share > 0.58 > method.validation.share


def test_without_validation_rows_nothing_is_judged():
    _, methods = study(concepts.xor(2, 2, 60), None)
    assert "Reduced-error" not in methods and all(method.validation is None for method in methods.values())
