"""The OpenAPI document, worked out from the routes."""

import inspect
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from bot.api.routing import KEY_HEADER, Problem, Route

Json = dict[str, Any]
_TEXT = {"type": "string"}


def document(routes: Sequence[Route]) -> Json:
    wanted: list[tuple[object, JsonSchemaMode, TypeAdapter[Any]]] = [
        (Problem, "serialization", TypeAdapter(Problem))
    ]
    for route in routes:
        wanted += [(given, "validation", TypeAdapter(given)) for given in (route.query, route.body) if given]
        wanted += [(route.handler, "serialization", route.answer)] if route.answer else []
    found, shared = TypeAdapter.json_schemas(wanted, ref_template="#/components/schemas/{model}")
    schemas = {key: schema for (key, _), schema in found.items()}
    paths: dict[str, Json] = {}
    for route in routes:
        operations = paths.setdefault(route.path.replace(":.+", ""), {})
        operations[route.method.lower()] = _operation(route, schemas, shared["$defs"])
    return {
        "openapi": "3.1.0",
        "info": {"title": "Bluffhouse", "version": version("bluffhouse")},
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": KEY_HEADER}},
        },
    }


def _operation(route: Route, schemas: dict[object, Json], shared: Json) -> Json:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    success: Json = {"description": "Done."}
    if route.answer:
        success |= _content(schemas[route.handler])
    if route.streams:
        success |= _content(_TEXT, "text/event-stream")
    operation = {
        "operationId": route.handler.__name__,
        "tags": [route.handler.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": description,
        "security": [{}, {"key": []}] if route.public else [{"key": []}],
        "parameters": _parameters(route, shared),
        "responses": {
            str(route.status): success,
            "default": {"description": "Refused."} | _content(schemas[Problem]),
        },
    }
    if route.body:
        required = "required" in shared[route.body.__name__]
        operation["requestBody"] = {"required": required, **_content(schemas[route.body])}
    return operation


def _parameters(route: Route, shared: Json) -> list[Json]:
    query = shared[route.query.__name__] if route.query else {"properties": {}}
    parameters = [
        {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
        for name, schema in query["properties"].items()
    ]
    if "{id" in route.path:
        parameters.append({"name": "id", "in": "path", "required": True, "schema": _TEXT})
    if route.streams:
        parameters.append({"name": "Last-Event-ID", "in": "header", "schema": _TEXT})
    return parameters


def _content(schema: Json, kind: str = "application/json") -> Json:
    return {"content": {kind: {"schema": schema}}}
