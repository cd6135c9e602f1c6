<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for pool in pools %}
<question type="category">
{# A single slash would start a subcategory. #}
<category><text>$course$/top/Heldout/{{ pool.title | replace("/", "//") }}</text></category>
</question>
{% for question in pool.questions %}
<question type="{{ 'numerical' if question.tolerance else 'multichoice' }}">
<name><text>{{ pool.title }}, variant {{ loop.index }}</text></name>
<questiontext format="html"><text>{{ question.text }}</text></questiontext>
<defaultgrade>1</defaultgrade>
{% if not question.tolerance %}
<single>true</single>
<shuffleanswers>true</shuffleanswers>
<answernumbering>abc</answernumbering>
{% endif %}
{% for response in question.responses %}
<answer fraction="{{ 100 if response.right else 0 }}" format="{{ 'moodle_auto_format' if question.tolerance else 'html' }}">
<text>{{ response.text }}</text>
<feedback format="html"><text>{{ response.reply }}</text></feedback>
{% if question.tolerance %}
<tolerance>{{ question.tolerance }}</tolerance>
{% endif %}
</answer>
{% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
