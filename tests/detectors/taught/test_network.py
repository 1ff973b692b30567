import cv2
import numpy as np
import onnx
import onnxruntime
import pytest
from scipy.special import expit

from edgestudio.api import Evaluator
from edgestudio.core.messages import InputError
from edgestudio.core.stop import Cancelled, Stop
from edgestudio.detectors.taught.examples import Example, Samples, can_learn
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.detectors.taught.network.backbone import STAGES, backbone_bytes
from edgestudio.detectors.taught.network.head import Head
from edgestudio.detectors.taught.network.learner import NetworkLearner
from edgestudio.detectors.taught.network.running import batch_of, session_of
from edgestudio.detectors.taught.record import Fold, Record
from tests.support.networks import learn_briefly, random_weights
from tests.support.samples import SHAPE, scene


@pytest.fixture(scope="module")
def learner():
    with pytest.MonkeyPatch.context() as patch:
        learn_briefly(patch)
        yield NetworkLearner(random_weights())


@pytest.fixture(scope="module")
def parameters(learner):
    return learner.train(learner.samples_of(example(0), 1, Stop()), Stop())


@pytest.fixture(scope="module")
def model(learner, parameters):
    return TaughtModel(learner.file_of(parameters, Record({"straße": "12-ab"}, 0.43)))


def example(seed):
    drawn = scene(seed)
    return Example(drawn.photo, drawn.annotators)


@pytest.mark.parametrize("gains", [(1, 1, 1), (0.6, 0.5, 0.4)])
def test_it_finds_the_edges_of_a_new_photo_in_any_light(model, gains):
    new, evaluator = example(1), Evaluator("crack")
    evaluator.update(model.apply(np.rint(new.photo * np.array(gains)).astype(np.uint8)), np.array(new.edges))
    assert evaluator.compute().scores.ods > 0.9


def test_the_graph_computes_the_head_on_each_pixels_features(parameters, model):
    photo = example(1).photo
    stages = zip(
        STAGES, session_of(backbone_bytes(random_weights())).run(None, {"image": batch_of(photo)}), strict=True
    )
    features = np.concatenate([planes[0, :, :: 16 // stage.stride, :: 16 // stage.stride] for stage, planes in stages])
    logits = Head.from_text(parameters).activations(features.transpose(1, 2, 0))[-1][..., 0]
    assert model.apply(photo)[::16, ::16] == pytest.approx(expit(logits / 2), abs=1e-4)


@pytest.mark.parametrize("shape", [(120, 160), (77, 101), (1, 1)])
def test_opencv_gives_the_same_map_at_any_size(model, shape):
    photo = example(1).photo[: shape[0], : shape[1]]
    net = cv2.dnn.readNetFromONNX(np.frombuffer(model.content, np.uint8))
    net.setInput(cv2.dnn.blobFromImage(photo, swapRB=True))
    assert net.forward()[0, 0] == pytest.approx(model.apply(photo), abs=1 / 255)


@pytest.mark.parametrize("shape", [(1403, 50), (50, 1403)])
def test_tiles_give_the_map_of_plain_onnxruntime(model, shape):
    photo = np.tile(example(1).photo, (12, 9, 1))[: shape[0], : shape[1]]
    batch = photo[..., ::-1].transpose(2, 0, 1)[None].astype(np.float32)
    (whole,) = onnxruntime.InferenceSession(model.content).run(None, {"image": batch})
    assert np.abs(model.apply(photo) - whole[0, 0]).max() < 1e-4


def test_a_fold_gives_the_map_of_its_own_head(learner, parameters, model):
    other, photo = learner.train(learner.samples_of(example(2), 2, Stop()), Stop()), example(1).photo
    folded = TaughtModel(learner.file_of(other, Record({"a": "1-a"}, folds=(Fold(("1-a",), parameters),))))
    assert np.array_equal(folded.without("1-a").apply(photo), model.apply(photo))
    assert not np.array_equal(folded.without("2-b").apply(photo), model.apply(photo))


def test_the_file_is_valid_and_keeps_its_photos_under_another_threshold(model):
    changed = TaughtModel(model.with_threshold(0.61).content)
    onnx.checker.check_model(changed.content, full_check=True)
    assert changed.record == Record({"straße": "12-ab"}, 0.61) and changed == model


def test_newer_and_damaged_files_are_refused(model):
    newer, flipped = onnx.load_model_from_string(model.content), bytearray(model.content)
    onnx.helper.set_model_props(newer, {"format": "2"})
    flipped[len(flipped) // 2] ^= 1
    for bad, cause in ((newer.SerializeToString(), "newer"), (model.content[:-90], "damaged"), (flipped, "damaged")):
        with pytest.raises(InputError, match=cause):
            TaughtModel(bytes(bad))


def test_only_a_changed_example_is_sampled_again(learner):
    drawn = example(0)
    (first,), (again,) = (learner.samples_of(example(0), 2, Stop()) for _ in range(2))
    (changed,) = learner.samples_of(Example(drawn.photo, drawn.edges[:1]), 2, Stop())
    assert again is first and changed is not first


def test_ignored_edges_teach_nothing(learner):
    drawn = example(0)
    samples = learner.samples_of(Example(drawn.photo, drawn.edges, np.logical_or(*drawn.edges)), 2, Stop())
    hidden = learner.samples_of(Example(drawn.photo, drawn.edges, np.ones(SHAPE, bool)), 2, Stop())
    assert len(samples[0].is_edge) > 0 and not can_learn(samples) and len(hidden[0].is_edge) == 0


def test_the_one_short_line_of_a_large_grey_photo_is_sampled(learner):
    edges = np.zeros((40, 30_000), bool)
    edges[20, 17_000:17_010] = True
    samples = learner.samples_of(Example(np.where(edges, 0, 200).astype(np.uint8), [edges]), 2, Stop())
    assert Samples.joined(samples).is_edge.any()


def test_each_long_step_can_be_cancelled(learner):
    stop, samples = Stop(), learner.samples_of(example(0), 2, Stop())
    stop.set()
    with pytest.raises(Cancelled):
        learner.samples_of(example(3), 1, stop)
    with pytest.raises(Cancelled):
        learner.train(samples, stop)
