"""What the network loses on a batch."""

import torch
from torch import Tensor
from torch.nn import functional

from kalamos.model.tokens import CONTEXT, FILL_COUNTED, FILL_OPEN, MARK_IDS, READ_ON
from kalamos.text.alphabet import LETTER_IDS
from kalamos.training.letters.tasks import Field
from kalamos.training.network import LetterNetwork

# What each kind of target counts for. A letter is scored together with the boundary before it.
WEIGHTS = {"mask": 1.8, "counted": 3.0, "open": 3.0, "read on": 1.5, "boundary": 0.9, "marks": 0.9, "slip": 4.5}
_ROLES = (CONTEXT, FILL_COUNTED, FILL_OPEN, READ_ON)


def visibility(window: Tensor, fill: Tensor) -> Tensor:
    """A token sees the context of its own window, and its own fill as far as itself."""
    order = torch.arange(window.shape[1], device=window.device)
    own_fill = (fill[:, None] == fill[:, :, None]) & (order <= order[:, None])
    return (window[:, None] == window[:, :, None]) & ((fill[:, None] == 0) | own_fill)


def losses(network: LetterNetwork, batch: Tensor) -> tuple[Tensor, Tensor]:
    """The loss to descend; and for each kind in WEIGHTS its nats and its targets, (2, kinds), letters taken alone."""
    logits = network(batch[: Field.WINDOW], visibility(batch[Field.WINDOW], batch[Field.FILL])).float()
    joint, boundary, marks, spare = logits.split([3 * LETTER_IDS, 3, MARK_IDS, 5], -1)
    letter, before, true_boundary, true_marks, true_slip = batch[Field.TRUE_LETTER :]

    by_boundary = _at(joint.log_softmax(-1).unflatten(-1, (3, LETTER_IDS)), letter[..., None].expand(-1, -1, 3))
    alone = -by_boundary.logsumexp(-1)
    together = torch.where(before > 0, -_at(by_boundary, before - 1), alone)
    others = [
        -_at(boundary.log_softmax(-1), true_boundary - 1),
        -_at(marks.log_softmax(-1), true_marks),
        functional.binary_cross_entropy_with_logits(spare[..., 0], (true_slip == 2).float(), reduction="none"),
    ]
    asked = torch.stack(
        [
            *((letter > 0) & (batch[Field.ROLE] == role) for role in _ROLES),
            true_boundary > 0,
            true_marks > 0,
            true_slip > 0,
        ]
    )
    trained, reported = (torch.stack([*[each] * len(_ROLES), *others]) * asked for each in (together, alone))
    loss = trained.mean((1, 2)) @ trained.new_tensor(list(WEIGHTS.values()))
    return loss, torch.stack([reported.detach().sum((1, 2)), asked.sum((1, 2))])


def _at(scores: Tensor, index: Tensor) -> Tensor:
    return scores.gather(-1, index.clamp(min=0)[..., None])[..., 0]
