from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("corpora", "0001_initial")]

    operations = [migrations.RenameField(model_name="resource", old_name="path", new_name="source")]
