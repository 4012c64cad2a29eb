#include "cmd/bench-to-tsv/go_settings.h"

enum { MOST_KEYS = 1000 };

struct go_setting {
	struct buf value;
	bool is_ignored;
};

static struct go_setting *setting_of(struct go_settings *settings, struct view key)
{
	size_t place = intern_add(&settings->keys, key);

	if (place == MOST_KEYS)
		die("more than %d keys of configuration", MOST_KEYS);
	if (place == settings->values.len)
		ARRAY_PUSH(settings->values, (struct go_setting){ 0 });
	return &settings->values.at[place];
}

bool go_settings_set(struct go_settings *settings, struct view key, struct view value)
{
	struct go_setting *setting = setting_of(settings, key);

	if (setting->is_ignored || view_equal(buf_view(&setting->value), value))
		return false;
	setting->value.len = 0;
	buf_add(&setting->value, value);
	settings->has_changed = true;
	return true;
}

void go_settings_ignore(struct go_settings *settings, struct view key)
{
	go_settings_set(settings, key, VIEW(""));
	setting_of(settings, key)->is_ignored = true;
}

struct view go_settings_text(struct go_settings *settings, struct results *results)
{
	struct buf text = { 0 };

	if (!settings->has_changed)
		return settings->text;
	for (size_t i = 0; i < settings->values.len; i++)
		if (settings->values.at[i].value.len > 0)
			buf_printf(&text, "%s=%s\n", intern_key(&settings->keys, i).at,
				   buf_str(&settings->values.at[i].value));
	settings->text = results_keep(results, buf_view(&text));
	settings->has_changed = false;
	buf_free(&text);
	return settings->text;
}

void go_settings_free(struct go_settings *settings)
{
	for (size_t i = 0; i < settings->values.len; i++)
		buf_free(&settings->values.at[i].value);
	free(settings->values.at);
	intern_free(&settings->keys);
	*settings = (struct go_settings){ 0 };
}
