"""A PyTorch dataset of endless labelled frames, which forked workers make without any files.

    python3 examples/endless_frames.py bolo://street.ini
"""
import argparse
import itertools
from typing import Iterator

import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

import bolo

Sample = tuple[torch.Tensor, dict[str, torch.Tensor]]


class EndlessFrames(IterableDataset[Sample]):  # type: ignore[misc]  # where PyTorch is not installed
    """Pictures and targets as torchvision's detectors take them. Frame n is that of `bolo dataset --seed SEED`."""

    def __init__(self, path: str, seed: int = 0) -> None:
        # A first draw reads every model, which the workers then share. Each has a core, so it needs one thread.
        self.scene = bolo.Scene(path, threads=1)
        self.scene.draw(0, seed)
        self.seed = seed

    def __iter__(self) -> Iterator[Sample]:
        worker = get_worker_info()
        first, step = (worker.id, worker.num_workers) if worker else (0, 1)
        return map(self.sample, itertools.count(first, step))

    def sample(self, index: int) -> Sample:
        self.scene.draw(index, self.seed)
        frame = self.scene.render(depth=False, ids=False)
        boxes = torch.tensor([label.bbox for label in frame.labels], dtype=torch.float32).reshape(-1, 4)
        boxes[:, 2:] += boxes[:, :2]
        classes = torch.tensor([1 + label.class_index for label in frame.labels], dtype=torch.int64)  # 0 is background
        picture = torch.from_numpy(frame.image).reshape(*frame.temperature.shape, -1).permute(2, 0, 1) / 255
        return picture, {"boxes": boxes, "labels": classes, "image_id": torch.tensor(index)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--batches", type=int, default=3)
    arguments = parser.parse_args()
    loader = DataLoader(EndlessFrames(arguments.scene), batch_size=4, collate_fn=list, num_workers=arguments.workers,
                        multiprocessing_context="fork" if arguments.workers else None)
    for batch in itertools.islice(loader, arguments.batches):
        for _, target in batch:
            print(f"frame {int(target['image_id'])}: {len(target['boxes'])} boxes")


if __name__ == "__main__":
    main()
