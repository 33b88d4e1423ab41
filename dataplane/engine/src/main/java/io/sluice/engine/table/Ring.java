package io.sluice.engine.table;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A queue of reusable items. It allocates only while it grows to the most that it has held. */
public final class Ring<T> {
    private final int capacity;
    private final Supplier<T> factory;
    private @Nullable Object[] items = new Object[1];
    private int head;
    private int size;

    public Ring(int capacity, Supplier<T> factory) {
        this.capacity = capacity;
        this.factory = factory;
    }

    /** Appends an item, which still holds whatever it held last. The ring must not be full. */
    public T add() {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
            // The items that had wrapped round to the start move up behind the rest.
            System.arraycopy(items, 0, items, size, head);
            Arrays.fill(items, 0, head, null);
        }
        int slot = (head + size++) & (items.length - 1);
        if (items[slot] == null) {
            items[slot] = factory.get();
        }
        return get(size - 1);
    }

    /** The item at this distance from the oldest. */
    @SuppressWarnings("unchecked") // Every item came from the factory.
    public T get(int index) {
        assert index >= 0 && index < size;
        return (T) Objects.requireNonNull(items[(head + index) & (items.length - 1)]);
    }

    /** Takes off the oldest item, which stays as it is until the next {@link #add}. */
    public T remove() {
        T item = get(0);
        head = (head + 1) & (items.length - 1);
        size--;
        return item;
    }

    public void clear() {
        size = 0;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean isFull() {
        return size == capacity;
    }
}
