"""A tree or rule list as a PMML 4.4 TreeModel, in which the first child whose predicate holds is taken."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from learners.errors import InputError
from learners.models import Model, header_of, used_attributes
from learners.rules import Condition
from learners.scoring import Prediction
from learners.spelling import number_text
from learners.table import Attribute
from learners.tree import Node, Tree, fold_up
from pbc_app.files.exports.regions import Region, Regions, merged_rules
from pbc_app.files.exports.spellings import meanings_of, parted_markers, texts_for

_MOST_LEVELS = 90
"""Java's XML parser stops at 100 nested elements, so a deeper tree becomes one level of merged rules."""

_OPERATORS = {"<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}
_DATE_PARTS = ((1, 4), (6, 2), (9, 2), (12, 2), (15, 2), (18, 2))
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def pmml_text(model: Model) -> str:
    document = _Writer(model).document()
    indent(document, " ")
    text = tostring(document, "unicode")
    if found := _NOT_XML.search(text):
        raise InputError(f"A name holds the control character {found[0]!r}, which PMML cannot express.")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _joined(operator: str, parts: Sequence[Element]) -> Element:
    if len(parts) < 2:
        return parts[0] if parts else Element(str(operator == "and"))
    compound = Element("CompoundPredicate", booleanOperator=operator)
    compound.extend(parts)
    return compound


def _call(function: str, first: Element, *constants: str | int) -> Element:
    call = Element("Apply", function=function)
    call.append(first)
    for constant in constants:
        SubElement(call, "Constant", dataType="string" if isinstance(constant, str) else "integer").text = str(constant)
    return call


def _cut_text(cut: float, attribute: Attribute) -> str:
    if attribute.kind != "date":
        return number_text(cut)
    if cut % 1:
        raise InputError(f"A cut on {attribute.name!r} has a fraction of a second, which PMML cannot express.")
    return re.sub(r"\D", "", attribute.text(cut)).ljust(14, "0")


def _depth(root: Node) -> int:
    depths: list[int] = fold_up([len(n.children) for n in root.nodes()], lambda _, below: 1 + max(below, default=0))
    return depths[0]


class _Writer:
    def __init__(self, model: Model) -> None:
        self._model, self._header = model, header_of(model)
        self._attributes, self._meanings = used_attributes(model), meanings_of(model)
        self._taken = {self._header.target, *self._meanings}
        self._digits = {a.name: self._free(f"digits({a.name})") for a in self._attributes if a.kind == "date"}

    def _free(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def document(self) -> Element:
        header = self._header
        document = Element("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4")
        SubElement(SubElement(document, "Header"), "Application", name="PBC")
        fields = SubElement(document, "DataDictionary")
        fields.extend([self._field(attribute) for attribute in self._attributes])
        target = SubElement(fields, "DataField", name=header.target, optype="categorical", dataType="string")
        target.extend([Element("Value", value=name) for name in header.classes])
        tree = SubElement(document, "TreeModel", functionName="classification", splitCharacteristic="multiSplit")
        schema = SubElement(tree, "MiningSchema")
        schema.extend([Element("MiningField", name=attribute.name) for attribute in self._attributes])
        SubElement(schema, "MiningField", name=header.target, usageType="target")
        tree.append(self._output())
        if self._digits:
            tree.append(self._date_fields())
        tree.append(self._root())
        return document

    def _field(self, attribute: Attribute) -> Element:
        optype, data_type = ("continuous", "double") if attribute.kind == "numeric" else ("categorical", "string")
        field = Element("DataField", name=attribute.name, optype=optype, dataType=data_type)
        if attribute.has_categories:
            markers = texts_for(self._meanings[attribute.name], [None])
        else:
            numbers, words = parted_markers(attribute)
            markers = [*map(number_text, numbers), *words, *[""] * (attribute.kind == "date")]
        field.extend([Element("Value", value=marker, property="missing") for marker in markers])
        return field

    def _output(self) -> Element:
        output = Element("Output")
        for name, feature in (("prediction", "predictedValue"), ("leaf", "entityId")):
            SubElement(output, "OutputField", name=self._free(name), dataType="string", feature=feature)
        for label in self._header.classes:
            name = self._free(f"p({label})")
            SubElement(output, "OutputField", name=name, dataType="double", feature="probability", value=label)
        return output

    def _date_fields(self) -> Element:
        """Not every engine reads dates, so ISO 8601 text becomes the number YYYYMMDDhhmmss."""
        transformations = Element("LocalTransformations")
        for name, derived in self._digits.items():
            field = SubElement(transformations, "DerivedField", name=derived, optype="continuous", dataType="double")
            # Predicates ask the field itself whether it is missing, so any stand-in will do that `substring` can cut.
            padded = _call("concat", Element("FieldRef", field=name, mapMissingTo="0000-00-00"), "T00:00:00")
            parts = [_call("substring", padded, *place) for place in _DATE_PARTS]
            SubElement(field, "Apply", function="concat").extend(parts)
        return transformations

    def _root(self) -> Element:
        model = self._model
        rules = [] if isinstance(model, Tree) and _depth(model.root) <= _MOST_LEVELS else list(merged_rules(model))
        nodes = model.root.nodes() if isinstance(model, Tree) else [rule.leaf for rule in rules]
        shares = Prediction(nodes, np.arange(len(nodes)), np.zeros(len(nodes), bool)).probabilities
        shares_of = dict(zip(nodes, shares, strict=True))

        def element(node: Node, regions: Regions) -> Element:
            made = Element("Node", id=str(node.id), score=self._header.classes[node.label])
            made.set("recordCount", number_text(sum(node.weights)))
            made.append(_joined("and", [self._predicate(name, region) for name, region in regions.items()]))
            for label, weight, share in zip(self._header.classes, node.weights, shares_of[node], strict=True):
                figures = {"recordCount": number_text(weight), "probability": number_text(share)}
                SubElement(made, "ScoreDistribution", {"value": label} | figures)
            if node.split:
                for branch, child in enumerate(node.children):
                    made.append(
                        element(child, {node.split.attribute: Region().narrowed(Condition(node.split, branch))})
                    )
            return made

        if not rules:
            return element(nodes[0], {})
        root = Element("Node", id="all")
        root.extend([Element("True"), *(element(leaf, regions) for regions, leaf in rules)])
        return root

    def _predicate(self, name: str, region: Region) -> Element:
        """A comparison with a missing value counts as false."""

        def test(operator: str, field: str = name, **value: str) -> Element:
            return Element("SimplePredicate", {"field": field, "operator": operator} | value)

        texts = texts_for(self._meanings[name], region.categories)
        if not region.has_values:
            passing = []
        elif region.only is not None:
            passing = [test("equal", value=text) for text in texts]
        else:
            field, attribute = self._digits.get(name, name), self._header.attribute(name)
            tests = [test(_OPERATORS[sign], field, value=_cut_text(cut, attribute)) for sign, cut in region.comparisons]
            tests += [test("notEqual", value=text) for text in texts]
            passing = [_joined("and", [test("isNotMissing"), *tests])]
        return _joined("or", [test("isMissing")] * region.missing + passing)
