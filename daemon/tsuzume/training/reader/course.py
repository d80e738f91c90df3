"""The whole course: the teacher learns trees and captions, then reads plain text to the student."""

from collections.abc import Sequence
from pathlib import Path

import torch

from tsuzume.evaluation.references import Reference
from tsuzume.training.passages import Passage, Syllabus
from tsuzume.training.progress import track
from tsuzume.training.reader.batches import common_features
from tsuzume.training.reader.student import Student
from tsuzume.training.reader.teacher import Teacher

TEACHER_PASSES, STUDENT_PASSES = 3, 20


def train_reader(syllabus: Syllabus, treebanks: Sequence[Path], data: Path, path: Path) -> None:
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    texts = [Reference(syllabus.language.code, "", text, []) for text in syllabus.unlabelled(data)]
    passages: list[Passage] = list(syllabus.trees(treebanks))
    for reference in track([*syllabus.references(data), *texts], "Reading text"):
        passages += syllabus.passages(reference)

    answered = [own for own in passages if own.answers]
    teacher = Teacher(syllabus, common_features(answered))
    teacher.study(answered, TEACHER_PASSES)
    student = Student(common_features(passages), teacher.judge)
    student.study(passages, teacher.judge, teacher.read(passages), STUDENT_PASSES)
    student.save(path)
