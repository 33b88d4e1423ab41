package io.sluice.codec;

import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Calls the accessors of flyweights by name, so that tests can be tables. */
public final class Fields {
    private Fields() {}

    /** Reads {@code key=value key=value}. */
    public static Map<String, String> pairs(String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : text.strip().split("\\s+", -1)) {
            pairs.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return pairs;
    }

    /** A field's bits as an unsigned number. The name of a 128-bit field is that of its setter. */
    public static BigInteger get(Header header, String name) {
        if (getter(header, name) == null) {
            return get(header, name + "High").shiftLeft(Long.SIZE).or(get(header, name + "Low"));
        }
        return switch (call(header, getter(header, name))) {
            case Boolean flag -> flag ? BigInteger.ONE : BigInteger.ZERO;
            case Integer number -> BigInteger.valueOf(Integer.toUnsignedLong(number));
            case Object number -> new BigInteger(Long.toUnsignedString((Long) number));
        };
    }

    /** Reads every field through its getter and writes it through its setter. */
    public static void copy(Header from, Header to) {
        for (Method setter : setters(from)) {
            String name = setter.getName();
            if (setter.getParameterCount() == 1) {
                call(to, setter, call(from, getter(from, name)));
            } else {
                call(
                        to,
                        setter,
                        get(from, name + "High").longValue(),
                        get(from, name + "Low").longValue());
            }
        }
    }

    /** Gives every field a random value, except the named ones. */
    public static void randomise(Header header, Random random, String... except) {
        for (Method setter : setters(header)) {
            if (!List.of(except).contains(setter.getName())) {
                call(
                        header,
                        setter,
                        Stream.of(setter.getParameterTypes())
                                .map(type -> randomValue(type, random))
                                .toArray());
            }
        }
    }

    private static Object randomValue(Class<?> type, Random random) {
        if (type == boolean.class) {
            return random.nextBoolean();
        }
        if (type == int.class) {
            return random.nextInt();
        }
        return random.nextLong();
    }

    private static List<Method> setters(Header header) {
        return Stream.of(header.getClass().getMethods())
                .filter(method -> Header.class.isAssignableFrom(method.getReturnType()))
                .filter(method -> method.getParameterCount() > 0
                        && getter(header, method.getName() + (method.getParameterCount() == 2 ? "High" : "")) != null)
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    private static Method getter(Header header, String name) {
        return Stream.of(header.getClass().getMethods())
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == 0)
                .findFirst()
                .orElse(null);
    }

    private static Object call(Header header, Method method, Object... arguments) {
        try {
            return method.invoke(header, arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(method.toString(), e);
        }
    }
}
