from hand_built import chain, fish

from cleartree.tree.traversal import depth_first


def test_a_recursive_generator_runs_in_order_at_any_depth():
    def nested(depth):
        yield depth
        if depth:
            yield nested(depth - 1)
            yield -depth

    assert list(depth_first(nested(5000))) == list(range(5000, -5001, -1))


def test_the_levels_that_fit_are_whole_ones():
    assert [fish().tree.levels_that_fit(most) for most in (1, 2, 3, 4, 100)] == [0, 1, 1, 2, 2]
    assert chain(500).tree.levels_that_fit(61) == 30
