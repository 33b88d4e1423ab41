package io.sluice.tools.config.tree;

/**
 * Where something was written.
 *
 * @param source a file's name, or an option of the command line
 * @param line from 1; 0 if the source has no lines
 * @param key the key that it is the value of, or empty
 */
public record Place(String source, int line, String key) {
    public static Place of(String source) {
        return new Place(source, 0, "");
    }

    public Place under(String otherKey) {
        return new Place(source, line, otherKey);
    }

    public ConfigException error(String problem) {
        return new ConfigException(this + ": " + (key.isEmpty() ? "" : key + ": ") + problem);
    }

    @Override
    public String toString() {
        return line == 0 ? source : source + ":" + line;
    }
}
