/** The public API. Start at {@link vistac.Engine}. */
package vistac;
