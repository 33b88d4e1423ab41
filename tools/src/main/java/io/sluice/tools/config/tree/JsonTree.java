package io.sluice.tools.config.tree;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.tools.text.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** A tree as JSON, for storing. Every single value is a string, so that it comes back exactly as it was written. */
public final class JsonTree {
    private JsonTree() {}

    public static String write(Node root) {
        return Json.line(plain(root));
    }

    /** Every part of the tree is given this place. */
    public static Node read(String text, Place place) {
        try {
            return node(new ObjectMapper().readTree(text), place);
        } catch (JsonProcessingException e) {
            throw place.error("is not JSON: " + e.getOriginalMessage());
        }
    }

    private static Object plain(Node node) {
        return switch (node) {
            case Node.Scalar scalar -> scalar.text();
            case Node.Sequence sequence ->
                sequence.items().stream().map(JsonTree::plain).toList();
            case Node.Mapping mapping -> {
                Map<String, Object> entries = new LinkedHashMap<>();
                mapping.entries().forEach((key, value) -> entries.put(key, plain(value)));
                yield entries;
            }
        };
    }

    private static Node node(JsonNode json, Place place) {
        if (json.isArray()) {
            return new Node.Sequence(
                    place, json.valueStream().map(item -> node(item, place)).toList());
        }
        if (!json.isObject()) {
            return new Node.Scalar(place, json.asText());
        }
        Map<String, Node> entries = new LinkedHashMap<>();
        json.forEachEntry((key, value) -> entries.put(key, node(value, place.under(key))));
        return new Node.Mapping(place, entries);
    }
}
