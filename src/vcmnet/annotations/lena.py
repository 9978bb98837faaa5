"""What a LENA segment holds, whether it comes from an ITS file or from ChildProject."""

from vcmnet.annotations.segment import Region, Segment
from vcmnet.config.readers import LenaSettings

UTTERANCE, CRY, VEGETATIVE = "linguistic", "crying", "vegetative"


def vocalisations(container: Region, spans: list[Segment], settings: LenaSettings) -> list[Segment]:
    if settings.unit == "vocalisation":
        return spans
    held = {span.label for span in spans}
    label = next((label for label in (UTTERANCE, CRY, VEGETATIVE) if label in held), "")
    return [Segment(*container, label)]
