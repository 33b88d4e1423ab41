package io.sluice.engine.table;

import org.jspecify.annotations.Nullable;

/** A list that links its items themselves, so that any of them can leave it at once and nothing is allocated. */
public final class Chain<T extends Chained<T>> {
    private @Nullable T first;
    private @Nullable T last;
    private int size;

    public @Nullable T first() {
        return first;
    }

    public @Nullable T last() {
        return last;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Appends an item that is in no chain. */
    public void add(T item) {
        item.ahead = last;
        if (last == null) {
            first = item;
        } else {
            last.behind = item;
        }
        last = item;
        size++;
    }

    /** Takes out an item, which must be in this chain. */
    public void remove(T item) {
        T ahead = item.ahead;
        T behind = item.behind;
        if (ahead == null) {
            assert item.equals(first);
            first = behind;
        } else {
            ahead.behind = behind;
        }
        if (behind == null) {
            last = ahead;
        } else {
            behind.ahead = ahead;
        }
        item.ahead = null;
        item.behind = null;
        size--;
    }

    /** Takes out the first item, if there is one. */
    public @Nullable T poll() {
        T item = first;
        if (item != null) {
            remove(item);
        }
        return item;
    }
}
